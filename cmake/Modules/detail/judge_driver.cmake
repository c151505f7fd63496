# Holds a GPU to its declared driver, and words the ways out.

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

# Reports errors, and sets `out_note` to what the table should add.
function(
  _cuda_portable_judge_driver
  out_note
  target
  who
  sm
  class
  image
  driver
  compat
  uses_zstd
  require_jit
)
  get_property(toolkit GLOBAL PROPERTY _cuda_portable_toolkit)
  _cuda_portable_comparable_driver(base "${sm}" ${driver})
  _cuda_portable_is_windows_number(_cuda_portable_windows_driver ${base})
  _cuda_portable_fact(first architectures "${sm}" first_driver)
  set(comparable ${base})
  set(level SEND_ERROR)
  set(note "")
  set(compat_obstacle "")
  if(compat AND (WIN32 OR _cuda_portable_windows_driver))
    set(compat_obstacle "cuda-compat is for Linux only")
  elseif(compat)
    _cuda_portable_can_use_forward_compat(usable compat_obstacle "${class}" ${base} ${compat})
    # It is the base driver that must know the GPU.
    if(first VERSION_GREATER base)
      set(compat_obstacle "the base driver must know the GPU, whatever cuda-compat holds")
    elseif(usable STREQUAL "yes")
      _cuda_portable_fact(comparable toolkits ${compat} branch)
      set(note "with cuda-compat ${compat}")
    elseif(usable STREQUAL "unknown" AND NOT compat VERSION_LESS toolkit)
      set(level WARNING)
    endif()
  endif()
  _cuda_portable_cubin_floor(cubin_floor cause ${toolkit} "${sm}" ${uses_zstd})
  _cuda_portable_jit_floor(jit_floor ${toolkit})
  _cuda_portable_is_past_last_driver(is_past "${sm}" ${comparable})
  _cuda_portable_driver_reaches(reaches_cubin ${comparable} ${cubin_floor})
  _cuda_portable_driver_reaches(reaches_jit ${comparable} ${jit_floor})
  set(circumstances "${who} with driver ${driver}")
  if(compat_obstacle)
    string(APPEND circumstances " (${compat_obstacle})")
  endif()
  set(problem "${target} will not run on ${circumstances}")
  if(level STREQUAL "WARNING")
    set(problem "whether ${target} runs on ${circumstances} is unknown")
  endif()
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
      string(APPEND way "; or, on data-centre GPUs, use NVIDIA's cuda-compat package and say FORWARD_COMPAT ${toolkit}")
    elseif(cause MATCHES "^zstd")
      set(way "build with --compress-mode=speed or none")
    endif()
    _cuda_portable_report(
      ${level} "${problem}: ${cause} needs driver ${cubin_floor} or newer."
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
      string(REPLACE "will not run" "cannot JIT" problem "${problem}")
      set(why "REQUIRE_JIT is set")
      set(way "drop REQUIRE_JIT")
    endif()
    _cuda_portable_newest_toolkit_for(older ${comparable} jit)
    _cuda_portable_report(
      ${level} "${problem}: ${why}, and the PTX of CUDA ${toolkit} needs driver ${jit_floor} (error 222)."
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
