# Finds whatever else in a build names architectures, and holds it against the plan.
include("${CMAKE_CURRENT_LIST_DIR}/grammar.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/flags.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/strip.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/collect.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/refusals.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/guards.cmake")
