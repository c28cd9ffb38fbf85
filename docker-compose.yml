# ClickHouse, the gateway and OpenSearch Dashboards. Ports are published on loopback only.
# The profile `cluster` is a replicated cluster beside them; docs/cluster.md describes it.
x-node: &node
  image: clickhouse/clickhouse-server:26.7
  profiles: [cluster]
  environment:
    CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD}
  configs:
    - {source: node, target: /etc/clickhouse-server/config.d/cluster.yaml}
  ulimits:
    nofile: 262144
  healthcheck:
    test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8123/ping"]
    interval: 2s
    retries: 60
  depends_on:
    keeper: {condition: service_healthy}

x-gateway: &gateway
  build: .
  profiles: [cluster]
  environment:
    LOGBRIDGE_CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD}
  restart: on-failure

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

  keeper:
    image: clickhouse/clickhouse-keeper:26.7
    profiles: [cluster]
    configs:
      - {source: keeper, target: /etc/clickhouse-keeper/keeper_config.xml}
    volumes: ["keeper:/var/lib/clickhouse"]
    healthcheck:
      test: [CMD-SHELL, "echo ruok | nc 127.0.0.1 9181 | grep -q imok"]
      interval: 2s
      retries: 60

  data-1a:
    <<: *node
    hostname: data-1a
    volumes: ["data-1a:/var/lib/clickhouse"]

  data-1b:
    <<: *node
    hostname: data-1b
    volumes: ["data-1b:/var/lib/clickhouse"]

  data-2a:
    <<: *node
    hostname: data-2a
    volumes: ["data-2a:/var/lib/clickhouse"]

  data-2b:
    <<: *node
    hostname: data-2b
    volumes: ["data-2b:/var/lib/clickhouse"]

  query-1:
    <<: *node
    hostname: query-1
    volumes: ["query-1:/var/lib/clickhouse"]

  kafka:
    image: apache/kafka:4.4.0
    profiles: [cluster]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]

  gateway:
    <<: *gateway
    command: [serve, --config, /etc/logbridge.yml]
    configs:
      - {source: gateway, target: /etc/logbridge.yml}
    ports:
      - 127.0.0.1:9201:9200
    depends_on:
      data-1a: {condition: service_healthy}
      data-1b: {condition: service_healthy}
      data-2a: {condition: service_healthy}
      data-2b: {condition: service_healthy}
      query-1: {condition: service_healthy}
      kafka: {condition: service_started}

  # Ends once the state is reached. It is started again for as long as the gateway does not answer.
  apply:
    <<: *gateway
    command: [admin, apply, /etc/state.yml, --url, "http://gateway:9200"]
    configs:
      - {source: state, target: /etc/state.yml}
    depends_on: [gateway]

  cluster-dashboards:
    image: opensearchproject/opensearch-dashboards:2.8.0
    profiles: [cluster]
    environment:
      OPENSEARCH_HOSTS: '["http://gateway:9200"]'
      DISABLE_SECURITY_DASHBOARDS_PLUGIN: "true"
    ports:
      - 127.0.0.1:5602:5601
    depends_on: [apply]

configs:
  keeper:
    content: |
      <clickhouse>
        <listen_host>0.0.0.0</listen_host>
        <logger><console>1</console><level>warning</level></logger>
        <keeper_server>
          <tcp_port>9181</tcp_port>
          <server_id>1</server_id>
          <storage_path>/var/lib/clickhouse/coordination</storage_path>
          <raft_configuration>
            <server><id>1</id><hostname>localhost</hostname><port>9234</port></server>
          </raft_configuration>
        </keeper_server>
      </clickhouse>
  node:
    content: |
      zookeeper:
        node: {host: keeper, port: 9181}
      macros:
        replica: {"@from_env": HOSTNAME}
      send_crash_reports: {enabled: false}
  gateway:
    content: |
      host: 0.0.0.0
      allow_anonymous: true
      clickhouse.url: http://data-1a:8123
      cluster:
        replicas: [http://data-1b:8123]
        address: http://gateway:9200
      kafka:
        brokers: [kafka:9092]
        topics: [logs]
  state:
    content: |
      nodes:
        data-1a: {role: data, shard: one, url: "http://data-1a:8123", tcp: "data-1a:9000"}
        data-1b: {role: data, shard: one, url: "http://data-1b:8123", tcp: "data-1b:9000"}
        data-2a: {role: data, shard: two, url: "http://data-2a:8123", tcp: "data-2a:9000"}
        data-2b: {role: data, shard: two, url: "http://data-2b:8123", tcp: "data-2b:9000"}
        query-1: {role: query, url: "http://query-1:8123"}

volumes:
  clickhouse:
  keeper:
  data-1a:
  data-1b:
  data-2a:
  data-2b:
  query-1:
  kafka:
