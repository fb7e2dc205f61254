"""The bench and the forecast: the rules of `core` on a made-up clock."""
