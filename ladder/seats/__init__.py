"""Where bots run: loading them, their processes, the wire, the clock and the sandbox."""
