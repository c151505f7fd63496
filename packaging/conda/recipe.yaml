# rattler-build build --recipe packaging/conda --output-dir build/conda
package:
  name: cuda-portable
  version: 0.3.0

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script:
    - cmake -S . -B conda-build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PREFIX"
    - cmake --build conda-build --parallel "$CPU_COUNT"
    - cmake --install conda-build --strip

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25
    - ninja
  host:
    - cli11
    - fmt
    - isa-l
    - libarchive
    - lz4-c
    - nlohmann_json
    - tomlplusplus
    - zstd
  # Only their headers are used.
  ignore_run_exports:
    from_package: [fmt, tomlplusplus]

tests:
  - requirements:
      run: [cmake]
    script:
      - test -f "$(cuda-portable --cmake-dir)/CudaPortableConfig.cmake"
      - test -f "$PREFIX/share/man/man1/cuda-portable.1"
      # An archive is read only if libarchive is found at run time.
      - cmake -E tar cf plain.zip --format=zip "$PREFIX/bin/cuda-portable"
      - cuda-portable supports plain.zip --gpu A100

about:
  summary: Holds CUDA builds to the GPUs and drivers they are meant for
  license: Apache-2.0
  license_file: LICENSE
