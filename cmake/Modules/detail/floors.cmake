# The two driver floors. src/compat/floors.cpp is the tool's twin. A floor that the tables lack is "unknown".

function(_cuda_portable_driver_platform out)
  if(WIN32)
    set(${out} windows PARENT_SCOPE)
  else()
    set(${out} linux PARENT_SCOPE)
  endif()
endfunction()

# A bare branch is compared by branch alone.
function(_cuda_portable_driver_reaches out driver floor)
  if(NOT driver MATCHES "[.]")
    string(REGEX MATCH "^[0-9]+" floor "${floor}")
  endif()
  if(driver VERSION_LESS floor)
    set(${out} FALSE PARENT_SCOPE)
  else()
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Jetson numbers its drivers in its own way.
function(_cuda_portable_comparable_driver out sm driver)
  _cuda_portable_fact(kind architectures "${sm}" kind)
  if(kind STREQUAL "tegra")
    string(REGEX MATCH "^[0-9]+" driver "${driver}")
    _cuda_portable_fact(cuda jetson ${driver} cuda)
    if(cuda)
      _cuda_portable_fact(driver toolkits ${cuda} branch)
    endif()
  endif()
  set(${out} "${driver}" PARENT_SCOPE)
endfunction()

function(_cuda_portable_jit_floor out toolkit)
  _cuda_portable_driver_platform(platform)
  _cuda_portable_fact(ptx toolkits ${toolkit} ptx)
  _cuda_portable_table_keys(versions toolkits)
  set(${out} unknown PARENT_SCOPE)
  foreach(version IN LISTS versions)
    _cuda_portable_fact(candidate toolkits ${version} ptx)
    if(candidate STREQUAL ptx)
      _cuda_portable_fact(floor toolkits ${version} ${platform})
      set(${out} ${floor} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# `out_cause` completes "driver N is needed by ...". `sm` may be empty.
function(
  _cuda_portable_cubin_floor
  out
  out_cause
  toolkit
  sm
  uses_zstd
)
  _cuda_portable_driver_platform(platform)
  string(REGEX MATCH "^[0-9]+" major "${toolkit}")
  _cuda_portable_fact(floor major_floors ${major} ${platform})
  set(${out_cause} "CUDA ${toolkit}" PARENT_SCOPE)
  if(NOT floor)
    set(${out} unknown PARENT_SCOPE)
    return()
  endif()
  # The first toolkit of a major also runs on the earlier driver that it shipped with.
  _cuda_portable_fact(shipped toolkits ${toolkit} ${platform})
  if(shipped AND shipped VERSION_LESS floor)
    set(floor ${shipped})
  endif()
  _cuda_portable_fact(cuda features zstd cuda)
  _cuda_portable_fact(zstd_floor toolkits ${cuda} ${platform})
  if(uses_zstd AND zstd_floor VERSION_GREATER floor)
    set(floor ${zstd_floor})
    set(${out_cause} "zstd compression (--compress-mode)" PARENT_SCOPE)
  endif()
  _cuda_portable_fact(first architectures "${sm}" first_driver)
  _cuda_portable_fact(evidence architectures "${sm}" first_driver_evidence)
  if(first VERSION_GREATER floor AND NOT evidence STREQUAL "unconfirmed")
    set(floor ${first})
    set(${out_cause} "this GPU" PARENT_SCOPE)
  endif()
  set(${out} ${floor} PARENT_SCOPE)
endfunction()

# The highest cubin floor of these GPU records.
function(_cuda_portable_highest_cubin_floor out gpus uses_zstd)
  get_property(toolkit GLOBAL PROPERTY _cuda_portable_toolkit)
  _cuda_portable_cubin_floor(highest cause ${toolkit} "" ${uses_zstd})
  foreach(record IN LISTS gpus)
    _cuda_portable_unpack_gpu("${record}")
    _cuda_portable_cubin_floor(floor cause ${toolkit} ${gpu_sm} ${uses_zstd})
    if(floor VERSION_GREATER highest)
      set(highest ${floor})
    endif()
  endforeach()
  set(${out} ${highest} PARENT_SCOPE)
endfunction()

# The newest known toolkit whose `column` floor (cubin or jit) this driver reaches.
function(_cuda_portable_newest_toolkit_for out driver column)
  _cuda_portable_table_keys(versions toolkits)
  set(newest "")
  foreach(version IN LISTS versions)
    if(column STREQUAL "jit")
      _cuda_portable_fact(floor toolkits ${version} branch)
    else()
      _cuda_portable_cubin_floor(floor cause ${version} "" FALSE)
    endif()
    _cuda_portable_driver_reaches(reaches ${driver} ${floor})
    _cuda_portable_fact(released toolkits ${version} released)
    if(reaches AND NOT released STREQUAL "no")
      set(newest ${version})
    endif()
  endforeach()
  set(${out} "${newest}" PARENT_SCOPE)
endfunction()

# Sets `out` to TRUE if no driver of this number supports the GPU any more.
function(_cuda_portable_is_past_last_driver out sm driver)
  set(${out} FALSE PARENT_SCOPE)
  _cuda_portable_fact(last architectures "${sm}" last_driver)
  if(NOT last)
    return()
  endif()
  # Windows numbers a branch's later releases past its Linux number, so go by the next branch.
  _cuda_portable_table_keys(versions toolkits)
  foreach(version IN LISTS versions)
    _cuda_portable_fact(branch toolkits ${version} branch)
    if(branch GREATER last AND NOT driver VERSION_LESS branch)
      set(${out} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Holds one GPU to one driver. Reports errors, and sets `out_note` to what the table should add.
function(
  _cuda_portable_judge_driver
  out_note
  target
  who
  sm
  image
  driver
  uses_zstd
  require_jit
)
  get_property(toolkit GLOBAL PROPERTY _cuda_portable_toolkit)
  _cuda_portable_comparable_driver(comparable "${sm}" ${driver})
  _cuda_portable_cubin_floor(cubin_floor cause ${toolkit} "${sm}" ${uses_zstd})
  _cuda_portable_jit_floor(jit_floor ${toolkit})
  _cuda_portable_is_past_last_driver(is_past "${sm}" ${driver})
  _cuda_portable_driver_reaches(reaches_cubin ${comparable} ${cubin_floor})
  _cuda_portable_driver_reaches(reaches_jit ${comparable} ${jit_floor})
  _cuda_portable_fact(first architectures "${sm}" first_driver)
  set(problem "${target} will not run on ${who} with driver ${driver}")
  set(note "")
  if(is_past)
    _cuda_portable_fact(last architectures ${sm} last_driver)
    _cuda_portable_report(
      SEND_ERROR "${problem}: the last driver branch for this GPU is ${last}."
      "Ways out: keep those nodes on that branch and say so (<gpu>@${last}), or drop this GPU."
    )
  elseif(cubin_floor STREQUAL "unknown")
    _cuda_portable_report(WARNING "the oldest driver for CUDA ${toolkit} is unknown to this version, so driver ${driver} was not judged.")
  elseif(NOT reaches_cubin)
    set(way "give this GPU a driver of its own (<gpu>@${cubin_floor}), or drop it")
    if(cause MATCHES "^CUDA")
      _cuda_portable_newest_toolkit_for(older ${comparable} cubin)
      set(way "build with an older toolkit")
      if(older)
        set(way "build with CUDA ${older} or older")
      endif()
      string(
        APPEND way
        "; or, on data-centre GPUs, install NVIDIA's cuda-compat package and declare the driver that it holds"
      )
    elseif(cause MATCHES "^zstd")
      set(way "build with --compress-mode=speed or none")
    endif()
    _cuda_portable_report(
      SEND_ERROR "${problem}: ${cause} needs driver ${cubin_floor} or newer."
      "Ways out: update the driver and declare ${cubin_floor} or newer; or ${way}."
    )
  elseif(jit_floor STREQUAL "unknown")
    set(note "JIT not judged")
    if(require_jit OR image MATCHES "^compute_")
      _cuda_portable_report(WARNING "the driver that reads the PTX of CUDA ${toolkit} is unknown to this version, so JIT was not judged.")
    endif()
  elseif(NOT reaches_jit AND (require_jit OR image MATCHES "^compute_"))
    set(why "it has no cubin and depends on JIT")
    set(way "give it a cubin")
    if(require_jit)
      set(problem "${target} cannot JIT on ${who} with driver ${driver}")
      set(why "REQUIRE_JIT is set")
      set(way "drop REQUIRE_JIT")
    endif()
    _cuda_portable_newest_toolkit_for(older ${comparable} jit)
    _cuda_portable_report(
      SEND_ERROR "${problem}: ${why}, and the PTX of CUDA ${toolkit} needs driver ${jit_floor} (error 222)."
      "Ways out: update the driver and declare ${jit_floor} or newer; build with CUDA ${older} or older; or ${way}."
    )
  elseif(NOT reaches_jit)
    set(note "cannot JIT: that needs ${jit_floor}")
  endif()
  if(reaches_cubin AND first VERSION_GREATER comparable)
    set(note "this GPU probably needs ${first} (unconfirmed)")
  endif()
  set(${out_note} "${note}" PARENT_SCOPE)
endfunction()
