kafka:
  brokers: localhost:9092
  topics:
    - name: dns
      capnp:
        schema: examples/dns/dns.capnp
        struct: Query
