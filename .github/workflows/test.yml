# The library's own tests, on systems that .ci/run cannot reach. CMake fetches xsimd and GoogleTest.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Linux, runner: ubuntu-24.04 }
          - { name: Arm Linux, runner: ubuntu-24.04-arm }
          - { name: macOS, runner: macos-15 }
          - { name: MSVC, runner: windows-2022 }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Configure
        run: >
          cmake -B build -DCMAKE_BUILD_TYPE=Release -DNDVIEW_BUILD_TESTS=ON -DNDVIEW_TEST_BUILDS=OFF
          -DNDVIEW_TEST_FOLDERS="core;simd;io;ops;sparse"
      - name: Build
        run: cmake --build build --config Release --parallel 3
      - name: Test
        run: ctest --test-dir build -C Release --label-exclude slow --no-tests=error --output-on-failure
