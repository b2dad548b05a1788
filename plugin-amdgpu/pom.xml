<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.joffload</groupId>
    <artifactId>joffload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>offload-plugin-amdgpu</artifactId>
  <description>Runs kernels on AMD GPUs.</description>

  <dependencies>
    <dependency>
      <groupId>org.joffload</groupId>
      <artifactId>offload-plugin-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.joffload</groupId>
      <artifactId>offload-cuda-frontend</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.msgpack</groupId>
      <artifactId>msgpack-core</artifactId>
      <version>0.9.12</version>
    </dependency>
  </dependencies>
</project>
