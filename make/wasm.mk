# The core as WebAssembly.
