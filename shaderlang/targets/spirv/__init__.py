"""SPIR-V for Vulkan: a visitor builds each function as SSA, and `module` numbers and joins them."""
