"""Everything that people see: terminal output, files and HTML. All escaping happens here."""
