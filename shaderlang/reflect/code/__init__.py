"""Host code: derived buffers, `[host]` functions and constants, in the languages of the bindings.

    typed tree -> lowering -> nodes -> text in the reflection -> nodes -> boundary -> a printer for each language

The first half runs with the compiler. The second needs only the reflection, so a build can run it from its cache.
"""
