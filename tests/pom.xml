<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.joffload</groupId>
    <artifactId>joffload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>joffload-tests</artifactId>
  <description>Tests that cross modules, the conformance suite among them.</description>

  <dependencies>
    <dependency>
      <groupId>org.joffload</groupId>
      <artifactId>joffload-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
