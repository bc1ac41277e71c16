"""Questions about cells: what is this pattern, what do soups leave, is this program right?"""
