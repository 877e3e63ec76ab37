"""The report's charts and tables, as plain data that plotly.js draws in the browser."""
