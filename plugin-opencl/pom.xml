<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.joffload</groupId>
    <artifactId>joffload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>offload-plugin-opencl</artifactId>
  <description>Runs OpenCL C kernels on any OpenCL 1.2+ driver.</description>

  <dependencies>
    <dependency>
      <groupId>org.joffload</groupId>
      <artifactId>offload-plugin-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jocl</groupId>
      <artifactId>jocl</artifactId>
      <version>2.0.6</version>
    </dependency>
  </dependencies>
</project>
