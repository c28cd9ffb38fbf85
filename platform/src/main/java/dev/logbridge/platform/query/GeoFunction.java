package dev.logbridge.platform.query;

/** Functions of points, for filters and sorts. The first argument is a point, and the rest are degrees. */
public enum GeoFunction implements ScalarFunction {
    LATITUDE,
    LONGITUDE,
    /** Metres along a great circle to a latitude and longitude. */
    ARC_DISTANCE,
    /** Metres to a latitude and longitude, as if the earth were flat between them. */
    PLANE_DISTANCE,
    /** Takes south, west, north and east, all inclusive. The box crosses the date line if west is above east. */
    IN_BOX,
    /** Takes each corner's latitude and longitude, ending with the first again. The outline is inside. */
    IN_POLYGON
}
