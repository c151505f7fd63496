cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/support.cmake")

function(expect_stripped text expected_kept expected_removed)
  _cuda_portable_strip_flags(kept removed "${text}")
  string(REGEX REPLACE " +" " " kept "${kept}")
  expect("what stays of ${text}" "${kept}" "${expected_kept}")
  expect("what goes of ${text}" "${removed}" "${expected_removed}")
endfunction()

expect_stripped("-O2 -arch=sm_70 -g" "-O2 -g" -arch=sm_70)
expect_stripped("-arch native -DA=1" -DA=1 "-arch native")
expect_stripped("--gpu-architecture compute_75 --gpu-code=sm_75" "" "--gpu-architecture compute_75;--gpu-code=sm_75")
expect_stripped("-gencode;arch=compute_80,code=sm_80;-g" ";-g" "-gencode arch=compute_80,code=sm_80")
expect_stripped("--offload-arch=sm_80" "" --offload-arch=sm_80)
expect_stripped("$<1:-gencode=arch=compute_80$<COMMA>code=sm_80>" "$<1:>" "-gencode=arch=compute_80$<COMMA>code=sm_80")
expect_stripped("$<IF:$<CONFIG:Debug>,-arch=sm_80,-arch=all>" "$<IF:$<CONFIG:Debug>,,>" "-arch=sm_80;-arch=all")
expect_stripped("$<$<CONFIG:A>:SHELL:-g -arch sm_80>;-O2" "$<$<CONFIG:A>:SHELL:-g >;-O2" "-arch sm_80")
expect_stripped("-Xptxas -Xptxas -arch=sm_80" "-Xptxas -Xptxas" -arch=sm_80)
foreach(
  text
  IN
  ITEMS
    "-Xcompiler=-arch:AVX2"
    "-march=native"
    "-Xptxas -arch=sm_75"
    "-Xcompiler=-g,-arch=native"
    "-arch x86_64"
    "-DA=-arch=all"
    "-DA=b:-arch=all"
    "-arch=allegro"
    "-Xcompiler \"-O2 -arch=native\""
    "-MT -arch=sm_80"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas>;$<$<COMPILE_LANGUAGE:CUDA>:-arch=sm_80>"
    "$<1:-gencode>;$<1:arch=compute_80,code=sm_80>"
)
  expect_stripped("${text}" "${text}" "")
endforeach()

function(expect_images text expected)
  _cuda_portable_sight_flags(sightings variable CMAKE_CUDA_FLAGS "" "${text}" "")
  set(all "")
  foreach(sighting IN LISTS sightings)
    _cuda_portable_read_sighting(seen "${sighting}")
    _cuda_portable_images_of_flag(images "${seen_flag}")
    list(APPEND all ${images})
  endforeach()
  expect("the images of ${text}" "${all}" "${expected}")
endfunction()

expect_images("-arch sm_90a" "sm_90a;compute_90a;compute_90")
expect_images("-gencode arch=compute_80,code=[sm_80,compute_80]" "sm_80;compute_80")
expect_images("--generate-code=arch=compute_75,code=sm_80" sm_80:compute_75)
expect_images("-arch=native -Xptxas -arch=sm_75" native)
expect_images("-Xcompiler=\"/EHsc /arch:AVX2\" -Xcompiler -arch:AVX2 -Xcompiler=-Ob0,-Zi /Zc:__cplusplus" "")
foreach(
  text
  IN
  ITEMS
    "-Xfatbin=-compress-all"
    "-Xfatbin -compress-all"
    "--fatbin-options=-compress-all"
    "--fatbin-options -compress-all"
)
  expect_images("${text}" "")
endforeach()
if(CMAKE_HOST_WIN32)
  expect_images([[-IC:\it's\ -arch=native]] native)
  expect_images([[-gencode=arch=compute_80,code=\"sm_80,compute_80\"]] "sm_80;compute_80")
endif()

function(expect_zstd text expected)
  _cuda_portable_sight_flags(sightings variable CMAKE_CUDA_FLAGS "" "${text}" "")
  _cuda_portable_uses_zstd(uses_zstd "${sightings}")
  expect("whether ${text} compresses cubins with zstd" ${uses_zstd} ${expected})
endfunction()

expect_zstd("--compress-mode size" TRUE)
expect_zstd("-Xfatbin=-compress-mode=size" TRUE)
expect_zstd("-Xfatbin -compress-all,-compress-mode=balance" TRUE)
expect_zstd("--fatbin-options=-compress-all --compress-mode=balance" TRUE)
expect_zstd("--compress-mode=balance" FALSE)
expect_zstd("-Xfatbin=-compress-all" FALSE)
expect_zstd("--compress-mode=size --compress-mode=speed" FALSE)
expect_zstd("--compress-mode=size -no-compress" FALSE)
expect_zstd("--compress-mode=size -Xfatbin -compress=false" FALSE)
