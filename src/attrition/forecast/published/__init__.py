"""The forecast that users get: candidates combined, made coherent and given intervals."""
