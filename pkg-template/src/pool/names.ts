/** Pairs users' ids or group names with the scheduler's handles for them. */
export class Names<Name> {
  private handles: Map<Name, number> | undefined = undefined;
  private readonly names: (Name | undefined)[] = [];

  /** 0 if the name is not in use. */
  find(name: Name): number {
    return this.handles?.get(name) ?? 0;
  }

  nameOf(handle: number): Name | undefined {
    return this.names[handle];
  }

  add(name: Name, handle: number): number {
    (this.handles ??= new Map()).set(name, handle);
    this.names[handle] = name;
    return handle;
  }

  forget(handle: number): void {
    this.handles?.delete(this.names[handle] as Name);
    this.names[handle] = undefined;
  }
}
