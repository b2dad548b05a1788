<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.joffload</groupId>
    <artifactId>joffload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>offload-plugin-cuda</artifactId>
  <description>Runs kernels on NVIDIA GPUs.</description>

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
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <version>12.6.0</version>
      <exclusions>
        <!-- JCuda picks its natives by the building machine, for which there may be none. -->
        <exclusion>
          <groupId>org.jcuda</groupId>
          <artifactId>jcuda-natives</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda-natives</artifactId>
      <version>12.6.0</version>
      <classifier>linux-x86_64</classifier>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
