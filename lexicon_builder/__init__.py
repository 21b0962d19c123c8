"""The offline side: learns packs from posts, clean text and gold, and measures them."""
