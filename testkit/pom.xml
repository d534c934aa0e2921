<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.throng</groupId>
    <artifactId>throng</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>throng-testkit</artifactId>
  <description>A game and its clients on simulated time</description>

  <dependencies>
    <dependency>
      <groupId>dev.throng</groupId>
      <artifactId>throng-server</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.throng</groupId>
      <artifactId>throng-client</artifactId>
    </dependency>
    <!-- The simulated cluster has a model of etcd, so a game's tests need neither jetcd nor gRPC. -->
    <dependency>
      <groupId>dev.throng</groupId>
      <artifactId>throng-cluster</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.etcd</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
