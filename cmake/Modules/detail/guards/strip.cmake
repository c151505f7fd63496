# Takes architecture flags out of compiler options.

# Gives the piece with which `text` starts, and its kind: space, word, or frame for SHELL: and the punctuation of a
# generator expression. `open` lists the expressions that are open at that place, and is brought up to date.
function(
  _cuda_portable_next_piece
  out
  out_kind
  out_open
  text
  open
)
  set(ends " \t;")
  if(open MATCHES "<IF:$")
    set(ends " \t;>,")
  elseif(open)
    set(ends " \t;>")
  endif()
  set(kind frame)
  if(text MATCHES "^[ \t;]+")
    set(kind space)
  elseif(text MATCHES "^[$](<([A-Z_0-9]+:)?)")
    list(APPEND open "${CMAKE_MATCH_1}")
  elseif(open AND text MATCHES "^>")
    list(POP_BACK open)
  elseif(text MATCHES "^SHELL:")
  elseif(open AND text MATCHES "^[:,]")
  elseif(text MATCHES "^(\"[^\"]*\"|'[^']*'|[$]<[^<>]*>|[^${ends}\"'$]+|[\"'$])+")
    set(kind word)
  endif()
  set(${out} "${CMAKE_MATCH_0}" PARENT_SCOPE)
  set(${out_kind} ${kind} PARENT_SCOPE)
  set(${out_open} "${open}" PARENT_SCOPE)
endfunction()

# Gives `text`, a command line or an option list, without its architecture flags, and lists those in `out_removed`.
# It reaches into generator expressions, and leaves every other character as it was.
function(_cuda_portable_strip_flags out out_removed text)
  set(kept "")
  set(removed "")
  set(open "")
  # An option that waits for its value, and the text from that option on.
  set(name "")
  set(waiting "")
  while(text MATCHES "-(arch|gpu-|code|gencode|generate-code)" OR (name AND NOT text STREQUAL ""))
    _cuda_portable_next_piece(piece kind open "${text}" "${open}")
    string(LENGTH "${piece}" length)
    string(SUBSTRING "${text}" ${length} -1 text)
    string(APPEND waiting "${piece}")
    if(name AND (NOT kind STREQUAL "word" OR open MATCHES "<[A-Z_]*(LANG|CONFIG|_ID|BOOL)[A-Z_]*:$"))
      continue()
    endif()
    set(option "${piece}")
    if(name)
      set(option "${name}=${piece}")
      set(name "")
    elseif(kind STREQUAL "word")
      _cuda_portable_takes_next_word(takes_value "${piece}")
      if(takes_value)
        set(name "${piece}")
        continue()
      endif()
    endif()
    _cuda_portable_is_architecture_option(names_architectures "${option}")
    # An option and a value in two expressions cannot be cut out as one.
    if(names_architectures AND NOT waiting MATCHES "^[^= \t;]+[ \t;]*([$]<|>)")
      string(REPLACE ";" " " waiting "${waiting}")
      list(APPEND removed "${waiting}")
    else()
      string(APPEND kept "${waiting}")
    endif()
    set(waiting "")
  endwhile()
  string(STRIP "${kept}${waiting}${text}" kept)
  set(${out} "${kept}" PARENT_SCOPE)
  set(${out_removed} "${removed}" PARENT_SCOPE)
endfunction()

# As _cuda_portable_strip_flags, and says what was removed from `origin`. `out_changed` is whether anything was.
function(_cuda_portable_strip_and_say out out_changed text origin)
  _cuda_portable_strip_flags(kept removed "${text}")
  set(${out} "${kept}" PARENT_SCOPE)
  set(${out_changed} FALSE PARENT_SCOPE)
  if(removed)
    list(JOIN removed " " removed)
    _cuda_portable_say_once("removed ${removed} from ${origin}")
    set(${out_changed} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Removes the architecture flags from the options of `target`, and from those that it passes on.
function(_cuda_portable_strip_target target)
  foreach(
    property
    IN
    ITEMS COMPILE_OPTIONS COMPILE_FLAGS LINK_OPTIONS INTERFACE_COMPILE_OPTIONS INTERFACE_LINK_OPTIONS
  )
    _cuda_portable_property(text "${target}" ${property})
    if(text)
      _cuda_portable_strip_and_say(kept was_changed "${text}" "${property} of ${target}")
      if(was_changed)
        set_property(TARGET "${target}" PROPERTY ${property} ${kept})
      endif()
    endif()
  endforeach()
endfunction()
