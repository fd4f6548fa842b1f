"""Is a gain real, or chance?"""
