# The compute capabilities that a project builds, for CAPABILITIES_VARIABLE.

# Gives the compute capabilities of `images`, rising and plain: 75;80;90.
function(_cuda_portable_capabilities_of out images)
  string(REGEX MATCHALL "[0-9]+" capabilities "${images}")
  list(REMOVE_DUPLICATES capabilities)
  list(SORT capabilities COMPARE NATURAL)
  set(${out} "${capabilities}" PARENT_SCOPE)
endfunction()

# Gives whether the GPUs of the current project can be told. Only a compiler knows what `all` and `native` stand for.
function(_cuda_portable_project_names_gpus out)
  _cuda_portable_builders_list(texts unused)
  if(texts STREQUAL "")
    _cuda_portable_ask_parents(parents "${PROJECT_BINARY_DIR}")
    _cuda_portable_read_project(project "${PROJECT_BINARY_DIR}")
    _cuda_portable_rapids_architectures(resolved)
    string(JOIN ";" texts ${parents_gpus} ${parents_architectures} ${project_gpus} ${resolved})
  endif()
  _cuda_portable_recall(has_compiler buildable)
  string(TOLOWER "${texts}" texts)
  set(${out} TRUE PARENT_SCOPE)
  if(texts STREQUAL "" OR (NOT has_compiler AND texts MATCHES "(^|[;,])(all|all-major|native|rapids)([;,]|$)"))
    set(${out} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Gives the capabilities of the current project's plan. Before CUDA is enabled they are those that its GPUs have, and
# _cuda_portable_check_told_capabilities holds the plan to them.
function(_cuda_portable_project_capabilities out)
  set(images "")
  if(CMAKE_CUDA_COMPILER_ID)
    _cuda_portable_plan_for(plan "" "" FALSE)
    _cuda_portable_recall(images plan_${plan}_images)
  else()
    _cuda_portable_project_names_gpus(is_known)
    set(gpus "")
    if(is_known)
      _cuda_portable_choose_gpus(gpus unused "" TRUE)
    endif()
    foreach(record IN LISTS gpus)
      _cuda_portable_read_gpu(gpu "${record}")
      list(APPEND images ${gpu_sm})
    endforeach()
  endif()
  _cuda_portable_capabilities_of(capabilities "${images}")
  _cuda_portable_remember("project_${PROJECT_BINARY_DIR}_told" "told;${capabilities}")
  set(${out} "${capabilities}" PARENT_SCOPE)
endfunction()

# Stops configuring if `plan`, the current project's, builds other capabilities than the project was told.
function(_cuda_portable_check_told_capabilities plan)
  _cuda_portable_recall(told "project_${PROJECT_BINARY_DIR}_told")
  _cuda_portable_recall(images plan_${plan}_images)
  _cuda_portable_capabilities_of(built "${images}")
  if(told AND NOT told STREQUAL "told;${built}")
    list(POP_FRONT told)
    _cuda_portable_report(
      SEND_ERROR "CAPABILITIES_VARIABLE was given '${told}', but the plan of ${PROJECT_NAME} builds '${built}'."
      "Fix: call cuda_portable_project after CUDA is enabled, and after any change to CUDA_PORTABLE_GPUS."
    )
  endif()
endfunction()
