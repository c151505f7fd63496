// Stands in for libnvidia-ptxjitcompiler, which the real driver opens when it first JITs.
extern "C" int doubleJitCompilerVersion() { return 1; }
