# Errors, warnings and notes. Many targets share a directory's flags or a plan, so each thing is said once.

# Takes a level of message() and one line for each further argument. What is remembered as `reports` changes with
# each call, so that a caller can tell whether some work went by in silence.
function(_cuda_portable_report level)
  set(text "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE 1 ${last})
    string(APPEND text " ${ARGV${index}}\n")
  endforeach()
  _cuda_portable_remember_more(reports ${level})
  string(MD5 key "${text}")
  _cuda_portable_recall(said said_${key})
  if(NOT said)
    _cuda_portable_remember(said_${key} TRUE)
    if(level STREQUAL "SEND_ERROR")
      _cuda_portable_remember(has_failed TRUE)
    endif()
    # The leading space stops CMake from wrapping the text anew.
    message(${level} " CudaPortable:${text}")
  endif()
endfunction()

# Prints `text` as a status line.
function(_cuda_portable_say_once text)
  _cuda_portable_recall(said "said_${text}")
  if(NOT said)
    _cuda_portable_remember("said_${text}" TRUE)
    message(STATUS "CudaPortable: ${text}")
  endif()
endfunction()

# Gives the first few of `names` as text, and how many more there are.
function(_cuda_portable_some_of out names)
  list(LENGTH names count)
  list(SUBLIST names 0 8 names)
  list(JOIN names ", " text)
  if(count GREATER 8)
    math(EXPR count "${count} - 8")
    string(APPEND text " and ${count} more")
  endif()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Gives the compute capability `sm` with its dot: 90 is 9.0.
function(_cuda_portable_dotted out sm)
  string(REGEX REPLACE "(.)$" ".\\1" dotted "${sm}")
  set(${out} "${dotted}" PARENT_SCOPE)
endfunction()
