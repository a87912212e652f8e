"""What holds for an entry file with all its modules, or for all the files of an import."""
