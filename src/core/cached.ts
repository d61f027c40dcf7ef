/** Works `derive` out once for each object, and forgets the result with the object. */
export function cached<Key extends object, Value>(
  derive: (key: Key) => Value,
): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    const value = values.get(key) ?? derive(key);
    values.set(key, value);
    return value;
  };
}
