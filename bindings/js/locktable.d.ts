/** The bytes are not a sound table. */
export declare class TableError extends Error {
    name: string;
}
/** The fewest turns to every code of one lock. A code is text with a digit for each wheel. */
export declare class Table {
    /**
     * Opens a copy of the bytes, after checking their header, length and checksum.
     *
     * @param {ArrayBufferView | ArrayBufferLike} bytes The content of a `.lkt` file.
     * @throws {TableError} If the bytes are not a table, are damaged, or have a newer format.
     */
    constructor(bytes: ArrayBufferView | ArrayBufferLike);
    /** @returns {string} The code that moves are counted from. */
    get start(): string;
    /** @returns {number} The lock's number of wheels. */
    get wheels(): number;
    /**
     * The fewest turns from the start to `code`, or -1 if there is no route.
     *
     * @param {string} code
     * @returns {number}
     * @throws {RangeError} If `code` is malformed.
     */
    moves(code: string): number;
    /**
     * Whether `code` jams the lock.
     *
     * @param {string} code
     * @returns {boolean}
     * @throws {RangeError} If `code` is malformed.
     */
    isDeadend(code: string): boolean;
    /**
     * The next code on a shortest route from `code` to the start. It is null at the start, and where
     * there is no route.
     *
     * @param {string} code
     * @returns {string | null}
     * @throws {RangeError} If `code` is malformed.
     * @throws {TableError} If the entries around it are forged.
     */
    towardsStart(code: string): string | null;
    /**
     * A shortest route from the start to `target`, both included, or null if there is none.
     *
     * @param {string} target
     * @returns {string[] | null}
     * @throws {RangeError} If `target` is malformed.
     * @throws {TableError} If the entries along the way are forged.
     */
    route(target: string): string[] | null;
}
