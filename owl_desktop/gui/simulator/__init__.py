"""The Simulator page, and the forecast of tonight on the Queue page."""
