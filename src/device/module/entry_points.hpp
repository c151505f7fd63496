// Decides what the user's code gets when it asks for a driver function, by whichever route.
#pragma once

namespace cuda_portable::audit {

enum class Route { dlsym, linked, linked_at_start };

/// For a symbol of the driver, the shared runtime or a compiler that the loader binds, or that dlsym looks up.
void* bind_symbol(const char* symbol, void* real, Route route);

}  // namespace cuda_portable::audit
