# Whether a cuda-compat package can be used. src/compat/forward_compat.cpp is the tool's twin.

# Sets `out` to yes, no or unknown, and `out_reason` to why not; that is empty if the package is simply not needed.
function(
  _cuda_portable_can_use_forward_compat
  out
  out_reason
  class
  driver
  cuda
)
  _cuda_portable_fact(package_branch toolkits ${cuda} branch)
  string(REGEX MATCH "^[0-9]+" branch "${driver}")
  foreach(field IN ITEMS lowest_build first last later)
    _cuda_portable_fact(${field} forward_compatibility ${branch} ${field})
  endforeach()
  _cuda_portable_driver_reaches(is_recent_enough ${driver} "${lowest_build}")
  set(answer no)
  set(reason "")
  if(package_branch AND NOT branch LESS package_branch)
  elseif(class STREQUAL "geforce")
    set(reason "GeForce GPUs cannot use cuda-compat (error 804)")
  elseif(NOT package_branch)
    set(answer unknown)
    set(reason "cuda-compat ${cuda} is newer than our tables")
  elseif(class STREQUAL "jetson")
    set(answer unknown)
    set(reason "which of Jetson's own compat packages suit this driver is unconfirmed")
  elseif(NOT is_recent_enough)
    set(reason "cuda-compat needs at least build ${lowest_build} of this driver branch")
  elseif(later STREQUAL "no" AND cuda VERSION_GREATER "${last}")
    set(reason "cuda-compat ${cuda} on driver ${driver} is not supported")
  elseif(class STREQUAL "")
    set(answer unknown)
    set(reason "cuda-compat depends on the kind of GPU, so name the product")
  elseif(NOT class STREQUAL "datacenter")
    set(answer unknown)
    set(reason "only some workstation GPUs can use cuda-compat")
  elseif(last AND NOT cuda VERSION_LESS first AND NOT cuda VERSION_GREATER last)
    set(answer yes)
  else()
    set(answer unknown)
    set(reason "cuda-compat ${cuda} on driver ${driver} is unconfirmed")
  endif()
  set(${out} ${answer} PARENT_SCOPE)
  set(${out_reason} "${reason}" PARENT_SCOPE)
endfunction()
