<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.joffload</groupId>
    <artifactId>joffload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>joffload-spark</artifactId>
  <description>Reports devices to Spark, and gives each task the one that Spark assigned it.</description>

  <dependencies>
    <dependency>
      <groupId>org.joffload</groupId>
      <artifactId>joffload</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
