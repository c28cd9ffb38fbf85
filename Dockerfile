FROM maven:3-eclipse-temurin-25 AS build
RUN apt-get update && apt-get install --yes --no-install-recommends npm
WORKDIR /source
COPY . .
RUN ./logbridge package

FROM eclipse-temurin:25-jre
COPY --from=build /source/target/package/logbridge /opt/logbridge
RUN useradd --system --create-home --home-dir /var/lib/logbridge logbridge
USER logbridge
WORKDIR /var/lib/logbridge
VOLUME /var/lib/logbridge
EXPOSE 9200
ENTRYPOINT ["/opt/logbridge/logbridge"]
# Refused until you configure users and TLS (docs/access.md), or add --allow-anonymous.
CMD ["serve", "--host", "0.0.0.0"]
