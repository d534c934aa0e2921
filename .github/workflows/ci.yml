name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    # Everything, the suites under Wine included.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo env "PATH=$PATH" "JAVA_HOME=$JAVA_HOME" bash .ci/run

  linux-arm:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - run: mvn --batch-mode verify -Dtest.excludedTags=full

  windows:
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - run: .\throng.cmd test
        shell: cmd
      - run: mvn --batch-mode clean verify -Dtest.excludedTags=full
        shell: cmd
      - run: .\throng.cmd demo --transport tcp
        shell: cmd
