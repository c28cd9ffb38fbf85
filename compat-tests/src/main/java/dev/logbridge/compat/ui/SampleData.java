package dev.logbridge.compat.ui;

import java.util.Locale;

/** The data sets that OpenSearch Dashboards installs, each with a dashboard. */
public enum SampleData {
    LOGS("edf84fe0-e1a0-11e7-b6d5-4dc382ef7f5b"),
    FLIGHTS("7adfa750-4c81-11e8-b3d7-01146121b73d"),
    ECOMMERCE("722b74f0-b882-11e8-a6d9-e546fe2bba5f");

    private final String dashboardId;

    SampleData(String dashboardId) {
        this.dashboardId = dashboardId;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String dashboardId() {
        return dashboardId;
    }
}
