<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.joffload</groupId>
    <artifactId>joffload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>offload-loader</artifactId>
  <description>The dispatcher: selects devices, ranks images, checks arguments, maps data, pools and caches.</description>

  <dependencies>
    <dependency>
      <groupId>org.joffload</groupId>
      <artifactId>offload-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.joffload</groupId>
      <artifactId>offload-formats</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.22.4</version>
    </dependency>
  </dependencies>
</project>
