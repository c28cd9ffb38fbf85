# ClickHouse, the gateway and OpenSearch Dashboards. Ports are published on loopback only.
services:
  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    environment:
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?Set CLICKHOUSE_PASSWORD to a password of your choice}
    volumes:
      - clickhouse:/var/lib/clickhouse
    ulimits:
      nofile: 262144
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8123/ping"]
      interval: 2s
      retries: 60

  logbridge:
    build: .
    command: [serve, --host, 0.0.0.0, --allow-anonymous, --clickhouse, "http://clickhouse:8123", --demo]
    environment:
      LOGBRIDGE_CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD}
    ports:
      - 127.0.0.1:9200:9200
    depends_on:
      clickhouse:
        condition: service_healthy

  dashboards:
    image: opensearchproject/opensearch-dashboards:2.8.0
    environment:
      OPENSEARCH_HOSTS: '["http://logbridge:9200"]'
      DISABLE_SECURITY_DASHBOARDS_PLUGIN: "true"
    ports:
      - 127.0.0.1:5601:5601
    depends_on:
      - logbridge

volumes:
  clickhouse:
