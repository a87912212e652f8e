"""The judges that the tests share."""
