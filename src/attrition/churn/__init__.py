"""Who is leaving, by which route, and with how much warning."""
