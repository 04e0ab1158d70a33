export { type TestTopic, type TestTree, testTree } from './test-tree.js'
