add_library(late ../solve.cu)
