"""The measurements behind docs/performance.md. Each prints a Markdown table."""
