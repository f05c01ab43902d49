"""What the studies that build their own armies share: which lists are legal, drawing them, and playing them."""
