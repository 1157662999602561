# Model-written, and wrong: a key that is stored again keeps its old place.
class Cache:
    def __init__(self, capacity):
        self.capacity = capacity
        self.values = {}
        self.order = []

    def put(self, key, value):
        if key not in self.values:
            self.order.append(key)
        self.values[key] = value
        if len(self.order) > self.capacity:
            del self.values[self.order.pop(0)]

    def get(self, key):
        value = self.values[key]
        self.order.remove(key)
        self.order.append(key)
        return value

    def __contains__(self, key):
        return key in self.values

    def __len__(self):
        return len(self.values)
