# Checks the built binary against its plan, and registers its tests. Its keywords are in docs/build-checks.md.
function(cuda_verify_fatbin)
  list(POP_FRONT ARGN name)
  _cuda_portable_try_repeat(record "${name}" "cuda_verify_fatbin|${ARGN}")
  if(NOT record)
    return()
  endif()
  set(requests "")
  if(TARGET "${name}")
    get_target_property(requests ${name} _CUDA_PORTABLE_REQUESTS)
  endif()

  set(options NO_RUN WARN_ONLY HOLLOW_IS_ERROR)
  cmake_parse_arguments(PARSE_ARGV 0 arg "${options}" "MAX_SIZE;TIMEOUT" "ARGS;COMMAND;IGNORE;FILES")
  _cuda_portable_take_targets(target cuda_verify_fatbin "ARGS, COMMAND, NO_RUN, WARN_ONLY, HOLLOW_IS_ERROR, MAX_SIZE, IGNORE, TIMEOUT, FILES" "${arg_UNPARSED_ARGUMENTS}" "${arg_KEYWORDS_MISSING_VALUES}")

  # Users' text is taken from ARGV<n>: a list would lose empty arguments and stumble over brackets.
  set(ARGS_code "")
  set(COMMAND_code "")
  set(patterns "")
  set(files "")
  set(keyword "")
  set(emulated "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last})
    set(word "${ARGV${index}}")
    if(word MATCHES "^(ARGS|COMMAND|IGNORE|NO_RUN|WARN_ONLY|HOLLOW_IS_ERROR|MAX_SIZE|TIMEOUT|FILES)$")
      set(keyword "${word}")
    elseif(keyword MATCHES "^FILES$")
      _cuda_portable_locate_files(located "${word}")
      list(APPEND files ${located})
    elseif(keyword MATCHES "^IGNORE$")
      if(word STREQUAL "")
        _cuda_portable_report(FATAL_ERROR "cuda_verify_fatbin: an empty IGNORE pattern would exempt everything.")
      endif()
      _cuda_portable_json_string(pattern "${word}")
      list(APPEND patterns "${pattern}")
    elseif(keyword MATCHES "^COMMAND$" AND COMMAND_code STREQUAL "")
      _cuda_portable_name_program(word emulated "${word}")
      _cuda_portable_append_argument(COMMAND_code "" "${word}")
    elseif(keyword MATCHES "^(ARGS|COMMAND)$")
      _cuda_portable_append_argument(${keyword}_code "${${keyword}_code}" "${word}")
    endif()
  endforeach()
  _cuda_portable_check_verify_arguments("${target}" ${arg_NO_RUN} "${ARGS_code}" "${COMMAND_code}" "${arg_TIMEOUT}")
  get_target_property(type ${target} TYPE)
  if(COMMAND_code STREQUAL "" AND type STREQUAL "EXECUTABLE")
    _cuda_portable_property(emulated ${target} CROSSCOMPILING_EMULATOR)
  endif()

  _cuda_portable_verify_settings(settings ${arg_WARN_ONLY} ${arg_HOLLOW_IS_ERROR} "${patterns}" "${arg_MAX_SIZE}")
  _cuda_portable_check_after_build(${target} "${settings}" "${files}")
  _cuda_portable_give(${target} _CUDA_PORTABLE_COMMAND "${COMMAND_code}")
  _cuda_portable_give(${target} _CUDA_PORTABLE_ARGS "${ARGS_code}")
  _cuda_portable_give(${target} _CUDA_PORTABLE_EMULATOR "${emulated}")
  _cuda_portable_give(${target} _CUDA_PORTABLE_TIMEOUT "${arg_TIMEOUT}")
  _cuda_portable_enlist(${target} verified)
  _cuda_portable_test_kinds(kinds ${target})
  if(NOT arg_NO_RUN AND (COMMAND_code OR type STREQUAL "EXECUTABLE"))
    list(APPEND kinds run run_jit)
  endif()
  _cuda_portable_add_tests(${target} "${kinds}")
  # An earlier request shows that a target is of a kind that we take. A list of arguments does not tell one user's text
  # from another's, and files belong to one target.
  get_target_property(directory ${target} BINARY_DIR)
  if(
    target STREQUAL "${name}"
    AND requests
    AND directory STREQUAL CMAKE_CURRENT_BINARY_DIR
    AND NOT type STREQUAL "OBJECT_LIBRARY"
  )
    if("${ARGS_code}${COMMAND_code}${patterns}${files}" STREQUAL "")
      _cuda_portable_keep_call(${record} ${name})
    endif()
  endif()
endfunction()

# Stops configuring if the keywords do not suit `target` or each other. `args`, `command` and `timeout` may be empty.
function(
  _cuda_portable_check_verify_arguments
  target
  no_run
  args
  command
  timeout
)
  if(target MATCHES ";")
    _cuda_portable_report(FATAL_ERROR "cuda_verify_fatbin takes one target, not '${target}'.")
  endif()
  _cuda_portable_test_kinds(kinds ${target})
  get_target_property(type ${target} TYPE)
  get_property(is_verified TARGET ${target} PROPERTY _CUDA_PORTABLE_COMMAND SET)
  set(problem "")
  if(NOT kinds)
    set(
      problem
      "${target} is an OBJECT library and has no binary. Verify the target that links it, which checks these objects too"
    )
  elseif(type STREQUAL "OBJECT_LIBRARY" AND (args OR command))
    set(problem "${target} makes only files of device code, so it takes no ARGS or COMMAND")
  elseif(is_verified)
    set(problem "it was already called for ${target}")
  elseif(no_run AND (args OR command))
    set(problem "NO_RUN contradicts ARGS and COMMAND")
  elseif(args AND NOT command AND NOT type STREQUAL "EXECUTABLE")
    set(problem "${target} is a library, so ARGS needs a COMMAND that exercises it")
  elseif(NOT timeout STREQUAL "" AND NOT (timeout MATCHES "^[0-9]+([.][0-9]+)?$" AND timeout GREATER 0))
    set(problem "TIMEOUT takes a positive number of seconds, not '${timeout}'")
  endif()
  if(problem)
    _cuda_portable_report(FATAL_ERROR "cuda_verify_fatbin: ${problem}.")
  endif()
endfunction()
