"""From syntax trees to the typed tree. Options, imports, generics, methods and literals all end here."""
