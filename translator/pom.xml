<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.logbridge</groupId>
    <artifactId>logbridge</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>translator</artifactId>
  <description>Elasticsearch's meaning: AST to platform queries, results to replies, mappings to fields.</description>

  <dependencies>
    <dependency>
      <groupId>dev.logbridge</groupId>
      <artifactId>es-dsl</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.logbridge</groupId>
      <artifactId>platform</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-analysis-common</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-highlighter</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.re2j</groupId>
      <artifactId>re2j</artifactId>
      <version>1.8</version>
    </dependency>
    <dependency>
      <groupId>org.opensearch</groupId>
      <artifactId>opensearch-grok</artifactId>
      <version>2.19.1</version>
    </dependency>
  </dependencies>
</project>
