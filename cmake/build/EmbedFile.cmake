# cmake -DNAME=... -DINPUT=... -DOUTPUT=... -P: writes a header that holds INPUT's bytes as embedded::NAME.
file(READ "${INPUT}" hex HEX)
string(LENGTH "${hex}" digits)
math(EXPR size "${digits} / 2")
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
file(
  WRITE "${OUTPUT}"
  "#pragma once\n#include <string_view>\n"
  "namespace cuda_portable::embedded {\ninline constexpr std::string_view ${NAME}{\"${bytes}\", ${size}};\n}\n"
)
