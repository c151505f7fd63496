# The check that runs the tool after each link: a step of the target itself where that can be, or else a target of its own.

# Gives the command that checks `target`. Unless it `has_files`, a later check with FILES can turn it into one that does
# nothing, since CMake cannot take a step back.
function(_cuda_portable_check_command out target has_files)
  get_cmake_property(tool _cuda_portable_tool)
  get_target_property(plan_file ${target} _CUDA_PORTABLE_PLAN_FILE)
  set(switch "$<TARGET_PROPERTY:${target},_CUDA_PORTABLE_IN_PLACE_OF_CHECK>;")
  if(has_files)
    set(switch "")
  endif()
  set(${out} "${switch}${tool};verify;--after-build;--plan;${plan_file}" PARENT_SCOPE)
endfunction()

# Makes the check the last step of building `target`.
function(_cuda_portable_check_as_last_step target)
  _cuda_portable_check_command(check ${target} FALSE)
  add_custom_command(
    TARGET ${target}
    POST_BUILD
    COMMAND ${check} --plan-id "$<TARGET_PROPERTY:${target},_CUDA_PORTABLE_PLAN_ID>"
    COMMAND_EXPAND_LISTS
    VERBATIM
  )
endfunction()

# The same for Make, which goes by the file's date alone. Until the check has passed the binary is dated 1980, so that a
# build which is killed meanwhile links and checks it again.
function(_cuda_portable_check_as_last_step_of_make target)
  add_custom_command(
    TARGET ${target}
    POST_BUILD
    COMMAND touch -c -t 198001020000 "$<TARGET_FILE:${target}>"
    VERBATIM
  )
  _cuda_portable_check_as_last_step(${target})
  add_custom_command(TARGET ${target} POST_BUILD COMMAND touch -c "$<TARGET_FILE:${target}>" VERBATIM)
endfunction()

# Has the link of `target` wait for the tool, which this build makes.
function(_cuda_portable_link_after_tool target)
  get_cmake_property(tool _cuda_portable_tool)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${tool}")
endfunction()

# Gives whether the default build leaves `target` out, by its own word or by that of a directory above it.
function(_cuda_portable_is_excluded out target)
  _cuda_portable_property(is_excluded ${target} EXCLUDE_FROM_ALL)
  get_target_property(directory ${target} BINARY_DIR)
  while(is_excluded STREQUAL "" AND directory)
    get_directory_property(directory_is_excluded DIRECTORY "${directory}" EXCLUDE_FROM_ALL)
    if(directory_is_excluded)
      set(is_excluded TRUE)
    endif()
    get_directory_property(directory DIRECTORY "${directory}" PARENT_DIRECTORY)
  endwhile()
  set(${out} "${is_excluded}" PARENT_SCOPE)
endfunction()

# Adds a target that runs the check once `target` and its FILES are made, and again when one of them changes.
function(_cuda_portable_check_as_own_target target)
  _cuda_portable_recall(tool tool)
  _cuda_portable_property(plan_file ${target} _CUDA_PORTABLE_PLAN_FILE)
  _cuda_portable_property(inputs ${target} _CUDA_PORTABLE_FILES)
  _cuda_portable_check_command(check ${target} "${inputs}")
  list(APPEND inputs "${plan_file}" "${tool}")
  set(name ${target}_verify)
  while(TARGET ${name})
    string(APPEND name _)
  endwhile()
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}$<CONFIG>.verified")
  add_custom_command(
    OUTPUT "${stamp}"
    COMMAND ${check}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${target} ${inputs}
    COMMENT "Checking the device code of ${target}"
    COMMAND_EXPAND_LISTS
    VERBATIM
  )
  add_custom_target(${name} DEPENDS "${stamp}")
  if(TARGET cuda_portable_tool)
    add_dependencies(${name} cuda_portable_tool)
  endif()
  set_target_properties(${name} PROPERTIES _CUDA_PORTABLE_CHECKS ${target} _CUDA_PORTABLE_INPUTS "${inputs}")
  _cuda_portable_remember_more(check_targets ${name})
endfunction()

# Completes each check that is a target of its own, now that all other targets are known.
function(_cuda_portable_finish_check_targets)
  _cuda_portable_recall(names check_targets)
  foreach(name IN LISTS names)
    get_target_property(target ${name} _CUDA_PORTABLE_CHECKS)
    _cuda_portable_is_excluded(is_excluded ${target})
    set_property(TARGET ${name} PROPERTY EXCLUDE_FROM_ALL "$<BOOL:${is_excluded}>")
    _cuda_portable_property(inputs ${name} _CUDA_PORTABLE_INPUTS)
    string(REGEX MATCHALL "<TARGET_(OBJECTS|FILE):[^<>]+" makers "${inputs}")
    list(TRANSFORM makers REPLACE "^<[A-Z_]+:(.+)" "\\1")
    add_dependencies(${name} ${target} ${makers})
  endforeach()
endfunction()

# Has the tool check `target` and its `files` whenever one of them or the plan changes.
function(_cuda_portable_add_build_check target files)
  get_target_property(directory ${target} BINARY_DIR)
  get_target_property(type ${target} TYPE)
  set(step _cuda_portable_check_as_own_target)
  if(NOT files STREQUAL "")
    set_property(TARGET ${target} PROPERTY _CUDA_PORTABLE_IN_PLACE_OF_CHECK "${CMAKE_COMMAND}" -E true)
  elseif(NOT directory STREQUAL CMAKE_CURRENT_BINARY_DIR)
    # CMake takes a POST_BUILD step only from the target's own directory.
  elseif(CMAKE_GENERATOR MATCHES "Makefiles" AND NOT CMAKE_HOST_UNIX)
    # With no touch to date it back, a binary that failed its last step could stay and pass the next build.
  elseif(NOT TARGET cuda_portable_tool)
    set(step _cuda_portable_check_as_last_step)
    if(CMAKE_GENERATOR MATCHES "Makefiles")
      set(step _cuda_portable_check_as_last_step_of_make)
    endif()
  elseif(CMAKE_GENERATOR MATCHES "Ninja" AND NOT type STREQUAL "STATIC_LIBRARY")
    # Only here can a link wait for the tool while the objects do not.
    _cuda_portable_take_step(${target} _cuda_portable_link_after_tool)
    set(step _cuda_portable_check_as_last_step)
  endif()
  _cuda_portable_take_step(${target} ${step})
  string(COMPARE NOTEQUAL ${step} _cuda_portable_check_as_own_target is_last_step)
  _cuda_portable_give(${target} _CUDA_PORTABLE_CHECK_IS_LAST_STEP ${is_last_step})
endfunction()

# Remembers how the names of plan files end. An expression would be evaluated again in each test, so there is one only
# where a build has several configurations.
function(_cuda_portable_choose_plan_ending)
  get_cmake_property(is_multi_config GENERATOR_IS_MULTI_CONFIG)
  set(ending .plan.json)
  if(is_multi_config)
    string(PREPEND ending ".$<CONFIG>")
  elseif(NOT "${CMAKE_BUILD_TYPE}" STREQUAL "")
    string(PREPEND ending ".${CMAKE_BUILD_TYPE}")
  endif()
  _cuda_portable_remember(plan_ending "${ending}")
endfunction()

# Says where the plan file of `target` will be.
function(_cuda_portable_name_plan_file target)
  get_cmake_property(ending _cuda_portable_plan_ending)
  set_target_properties(
    ${target}
    PROPERTIES _CUDA_PORTABLE_PLAN_FILE "${CMAKE_BINARY_DIR}/CudaPortable/${target}${ending}"
  )
endfunction()

# Asks for the plan file of `target` and its check, unless it has them. `settings` are further lines of that file, and
# `files` are what it loads at run time, as _cuda_portable_locate_files gives them.
function(_cuda_portable_check_after_build target settings files)
  get_target_property(is_checked ${target} _CUDA_PORTABLE_PLAN_FILE)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "OBJECT_LIBRARY")
    list(PREPEND files "$<TARGET_OBJECTS:${target}>")
  endif()
  if(NOT files STREQUAL "")
    _cuda_portable_files_setting(line ${target} "${files}")
    string(APPEND settings "${line}")
  endif()
  _cuda_portable_give(${target} _CUDA_PORTABLE_VERIFY "${settings}")
  if(NOT is_checked)
    _cuda_portable_choose_plan_ending()
    _cuda_portable_take_step(${target} _cuda_portable_name_plan_file)
    _cuda_portable_enlist(${target} checked)
    _cuda_portable_remember(has_checks TRUE)
  endif()
  _cuda_portable_recall(tool tool)
  if(NOT tool)
    _cuda_portable_want_tool(tool)
  endif()
  if(tool AND (NOT is_checked OR NOT files STREQUAL ""))
    _cuda_portable_add_build_check(${target} "${files}")
  endif()
endfunction()

# Checks `target` for a caller that speaks for a whole project. `settings` are further lines of the plan file.
function(_cuda_portable_check_by_default target settings)
  # CUDA sources may hold host code alone, or kernels that a configuration switch leaves out.
  _cuda_portable_check_after_build(${target} "  \"may_lack_kernels\": true,\n${settings}" "")
endfunction()

# The same, unless the target has a check: a cuda_verify_fatbin of its own wins, whether it comes before or after.
# `with_tests` registers the CTest tests that run no program too, unless CUDA_PORTABLE_TESTS says otherwise.
function(_cuda_portable_verify_by_default target with_tests settings)
  get_target_property(is_checked ${target} _CUDA_PORTABLE_PLAN_FILE)
  _cuda_portable_test_kinds(kinds ${target})
  if(NOT kinds)
    return()
  elseif(NOT is_checked)
    _cuda_portable_check_by_default(${target} "${settings}")
  endif()
  if(with_tests OR CUDA_PORTABLE_TESTS)
    _cuda_portable_add_tests(${target} "${kinds}")
  endif()
endfunction()
